"""What a line of hers calls for. Quick, and it works with every provider down."""
