"""What a person can do with their memory. Each class here is one capability of the `Store`."""
