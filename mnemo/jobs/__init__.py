"""Work that is done in the background, by whichever process is alive."""
