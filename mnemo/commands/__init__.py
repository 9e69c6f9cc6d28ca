"""The @memory and @channel commands, for the prompt hook, the app and the command line."""
