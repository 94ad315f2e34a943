"""Each module's `write(manuscript, folder)` makes one kind of file in the folder that holds the pictures."""

CONTENT_TYPES = {
    "pdf": "application/pdf",
    "epub": "application/epub+zip",
    "docx": "application/vnd.openxmlformats-officedocument.wordprocessingml.document",
}
