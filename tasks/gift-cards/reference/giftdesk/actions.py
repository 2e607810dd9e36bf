"""What each route does, inside the transaction that the counter has opened."""

from dataclasses import dataclass

from giftdesk import keyring, tender, voucherly, wallet
from giftdesk.forms import Form, Json, card_code, insist
from giftdesk.safe import Safe


@dataclass
class Visit:
    safe: Safe
    caller: keyring.Caller
    subject: str  # the code or id in the path
    form: Form
    upload: bytes

    def _own(self, table: str) -> str:
        row = self.safe.existing(f"SELECT shop FROM {table} WHERE id = ?", self.subject)
        self.caller.acts_for(row["shop"], "not_found")
        return self.subject

    def _give_back(self, capture: str, cents: int) -> None:
        if cents:
            tender.refund(self.safe, capture, cents)
            keyring.count_refund(self.safe, self.caller, cents)

    def issue(self) -> Json:
        self.subject, amount = card_code(self.form.get("code")), self.form.whole("amount")
        insist(wallet.ensure(self.safe, self.subject), "code_taken")
        wallet.fund(self.safe, self.subject, amount)
        return self.card()

    def card(self) -> Json:
        return wallet.describe(self.safe, wallet.live(self.safe, self.subject))

    def load(self) -> Json:
        wallet.fund(self.safe, wallet.live(self.safe, self.subject), self.form.whole("amount"))
        return self.card()

    def promote(self) -> Json:
        amount, days = self.form.whole("amount"), self.form.whole("days", most=3650)
        wallet.promote(self.safe, wallet.live(self.safe, self.subject), amount, days)
        return self.card()

    def replace(self) -> Json:
        into = card_code(self.form.get("into"))
        wallet.replace(self.safe, wallet.live(self.safe, self.subject), into)
        return wallet.describe(self.safe, into)

    def place_hold(self) -> Json:
        shop, amount = self.form.word("shop"), self.form.whole("amount")
        self.caller.acts_for(shop, "forbidden")
        codes = [wallet.live(self.safe, code) for code in self.form.codes()]
        return tender.describe_hold(self.safe, tender.place_hold(self.safe, shop, codes, amount))

    def hold(self) -> Json:
        return tender.describe_hold(self.safe, self._own("hold"))

    def release(self) -> Json:
        tender.release(self.safe, self._own("hold"))
        return self.hold()

    def take_capture(self) -> Json:
        final = self.form.get("final", False)
        insist(isinstance(final, bool))
        capture = tender.take_capture(self.safe, self._own("hold"), self.form.whole("amount"))
        if final:
            tender.release(self.safe, self.subject)
        return tender.describe_capture(self.safe, capture)

    def capture(self) -> Json:
        return tender.describe_capture(self.safe, self._own("capture"))

    def refund(self) -> Json:
        self._give_back(self._own("capture"), self.form.whole("amount"))
        return self.capture()

    def reverse(self) -> Json:
        slot = self.caller.shop, self.form.word("key")
        self.safe("INSERT OR IGNORE INTO receipt (scope, key) VALUES (?, ?)", *slot)
        marking = "UPDATE receipt SET reversed = 1 WHERE scope = ? AND key = ? RETURNING status, made"
        status, made = self.safe.existing(marking, *slot)
        if status is None:
            return {}
        insist(made, "not_reversible")
        if made.startswith("h"):
            tender.release(self.safe, made)
        else:
            self.caller.needs("refund")
            self._give_back(made, tender.unrefunded(self.safe, made))
        return {}

    def books(self) -> Json:
        return wallet.books(self.safe)

    def cut_key(self) -> Json:
        return {"id": keyring.cut_key(self.safe, self.caller, self.form)}

    def revoke(self) -> Json:
        keyring.revoke(self.safe, keyring.managed(self.safe, self.caller, self.subject))
        return {}

    def rotate(self) -> Json:
        key = keyring.managed(self.safe, self.caller, self.subject)
        keyring.set_secret(self.safe, key, self.form.word("secret"))
        return {}

    def take_export(self) -> Json:
        return voucherly.take_export(self.safe, self.upload)
