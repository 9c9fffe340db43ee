"""The inference passes that the formats share."""
