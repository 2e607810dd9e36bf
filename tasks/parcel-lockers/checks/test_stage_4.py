from support import NetworkCase


class Sensors(NetworkCase):
    def test_collected_only_when_the_sensor_says_so(self):
        """R4.1, R4.3, R4.6, R4.12: an opening and its report."""
        self.kiosk.no("forbidden", "report", reports=[])
        self.office.yes("fit_sensors", site="mill")
        pickup = self.kiosk.yes("enter", code=self.van.drop("JD-1")["code"])
        self.assertEqual(self.van.state("JD-1"), "opened")
        self.kiosk.report((1, 2, pickup, "empty"))
        self.assertEqual(self.van.state("JD-1"), "collected")
        self.assertEqual(self.kiosk.yes("gaps", site="mill")["gaps"], [[1, 1, 1]])
