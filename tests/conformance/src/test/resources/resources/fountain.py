"""A spout or bolt that emits as many numbers as its second argument says, in one call."""
import sys
import time

import storm


def gush():
    for n in range(int(sys.argv[2])):
        storm.emit([n])
        if n % 100 == 0:
            storm.log(str(n))


class Spout(storm.Spout):
    is_dry = False

    def nextTuple(self):
        if not self.is_dry:
            gush()
        self.is_dry = True
        time.sleep(0.05)


class Bolt(storm.BasicBolt):
    def process(self, tup):
        gush()


{"spout": Spout, "bolt": Bolt}[sys.argv[1]]().run()
