"""ProtocolTest's spout and bolt. protocol.js does the same. Each logs what it sees."""
import os
import sys
import time

import storm


def task_of(component, context):
    """Storm 2.8.3 accepts a direct emit's task only if it is too big for an int, then truncates."""
    tasks = context["task->component"].items()
    return 2**32 + max(int(task) for task, name in tasks if name == component)


class Spout(storm.Spout):
    def initialize(self, conf, context):
        self.to_send = ["acked", "failed downstream", "failed here", "unanchored"]
        self.direct = task_of("direct", context)

    def activate(self):
        storm.log("activated")

    def deactivate(self):
        storm.log("deactivated")

    def nextTuple(self):
        if not self.to_send:
            time.sleep(0.02)
            return
        word = self.to_send.pop(0)
        tasks = storm.emit([word], id=word)
        if word == "acked":
            storm.log("sent to %s" % tasks)
            storm.emitDirect(self.direct, ["from the spout"], stream="direct")
            storm.rpcMetrics("calls", "spout")
            storm.reportError("the spout complains")

    def ack(self, id):
        storm.log("ack " + id)

    def fail(self, id):
        storm.log("fail " + id)


class Bolt(storm.Bolt):
    def initialize(self, conf, context):
        self.direct = task_of("direct", context)
        storm.log("task %d, %s, %s" % (context["taskid"], conf["setting"], os.environ["VARIABLE"]))
        with open("data/greeting.txt") as greeting:
            storm.log(greeting.read().strip())
        storm.log("executable: %s" % str(os.access("protocol.py", os.X_OK)).lower())

    def process(self, tup):
        word = tup.values[0]
        if tup.stream == "__tick":
            storm.log("tick")
        elif word == "failed here":
            storm.fail(tup)
            return
        else:
            tasks = storm.emit([word], anchors=[] if word == "unanchored" else [tup])
        if word == "acked":
            storm.logWarn("from %s %d, sent to %s" % (tup.component, tup.task, tasks))
            values = ["\u00e9\nend\n", 1.5, True, None, {"list": [7]}]
            storm.emitDirect(self.direct, [values], stream="direct", anchors=[tup])
            storm.rpcMetrics("calls", "bolt")
            storm.reportError("the bolt complains")
        storm.ack(tup)


{"spout": Spout, "bolt": Bolt}[sys.argv[1]]().run()
