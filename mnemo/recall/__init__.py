"""What an agent is given: recalled context within a budget, and the sources that it asks to see."""
