"""What was said: keeping it, reading it through its marks, and taking it back."""
