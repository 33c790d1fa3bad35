"""The socks that this table has learnt."""
