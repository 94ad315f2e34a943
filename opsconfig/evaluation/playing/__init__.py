"""Playing a script through the real voice engine, as the elder and her device."""
