"""What a computer player does with its beliefs."""
