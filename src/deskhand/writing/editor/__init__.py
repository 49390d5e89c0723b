"""What an editor needs beyond reading and saving: places in the text, and differences."""
