"""No balance is stored: each is worked out from stakes in sales, old credits and payouts."""
