"""Reading what people attach: documents, images and voice notes."""
