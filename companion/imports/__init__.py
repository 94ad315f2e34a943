"""What families bring: recordings, transcripts and memoirs."""
