"""Sets that were made to score encoders on."""
