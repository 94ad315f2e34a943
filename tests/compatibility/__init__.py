"""What keeps programs working and stored data opening. See docs/developers/compatibility.md."""
