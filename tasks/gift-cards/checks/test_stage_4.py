from support import StreetCase, Till, refused, shows


class ShopKeys(StreetCase):
    def test_a_key_is_made_rotated_and_revoked(self):
        """R4.1, R4.2, R4.7, R4.8: the life of a key."""
        till = self.office.key("till", "sell")
        refused(till.post(f"{till.buy(100)}/refunds", amount=1), 403, "forbidden")
        shows(self.office.post(f"/keys/{till.key_id}/rotate", secret="a-brand-new-secret"), 200)
        renewed = Till(till.server, "a-brand-new-secret")
        renewed.card(available=900)
        shows(self.office.post(f"/keys/{till.key_id}/revoke"), 200)
        refused(renewed.try_hold(1), 401, "unauthorized")
