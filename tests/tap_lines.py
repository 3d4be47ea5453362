"""A pytest plugin that writes each result as a line of TAP."""


class Tap:
    count = 0

    def line(self, report, words):
        self.count += 1
        reason = f" # SKIP {report.longrepr[2]}" if report.skipped else ""
        print(f"{'not ' * report.failed}ok {self.count} {words}{reason}")
        if report.failed:
            print("\n".join(f"# {line}" for line in report.longreprtext.splitlines()))

    def pytest_collectreport(self, report):
        if not report.passed:
            self.line(report, report.nodeid)

    def pytest_runtest_logreport(self, report):
        if report.when == "call" or not report.passed:
            self.line(report, report.nodeid.partition("::")[2].replace("#", ""))

    def pytest_sessionfinish(self):
        print(f"1..{self.count}")


def pytest_configure(config):
    config.pluginmanager.register(Tap())
