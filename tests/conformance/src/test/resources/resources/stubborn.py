"""A child that only SIGKILL ends, with a child of its own like it.

Arguments: spout, bolt or mute, and a file to which it adds a line with both process ids.
"""
import os
import signal
import subprocess
import sys
import time

import storm


class Spout(storm.Spout):
    def nextTuple(self):
        time.sleep(0.05)


class Bolt(storm.BasicBolt):
    pass


def announce(*unused):
    with open(sys.argv[2], "a") as lives:
        lives.write("%d %d\n" % (os.getpid(), helper.pid))


signal.signal(signal.SIGTERM, signal.SIG_IGN)
null = subprocess.DEVNULL
helper = subprocess.Popen(["sleep", "600"], stdin=null, stdout=null, stderr=null)
if sys.argv[1] == "mute":
    announce()
else:
    component = {"spout": Spout, "bolt": Bolt}[sys.argv[1]]()
    # Each is announced once its heartbeat is watched.
    setattr(component, "activate" if sys.argv[1] == "spout" else "initialize", announce)
    try:
        component.run()
    except OSError:
        pass
time.sleep(600)
