// ProtocolTest's spout and bolt. protocol.py does the same. Each logs what it sees.
const fs = require('fs');
const storm = require('./storm');

// Storm 2.8.3 accepts a direct emit's task only if it is too big for an int, then truncates.
function taskOf(component, context) {
  const tasks = Object.entries(context['task->component']);
  const own = tasks.filter(([, name]) => name === component).map(([task]) => Number(task));
  return 2 ** 32 + Math.max(...own);
}

// Storm's adapter has no functions for these two commands.
function measureAndComplain(component, name) {
  component.sendMsgToParent({command: 'metrics', name: 'calls', params: name});
  component.sendMsgToParent({command: 'error', msg: `the ${name} complains`});
}

class Spout extends storm.Spout {
  initialize(conf, context, done) {
    this.toSend = ['acked', 'failed downstream', 'failed here', 'unanchored'];
    this.direct = taskOf('direct', context);
    done();
  }

  activate(done) {
    this.log('activated');
    done();
  }

  deactivate(done) {
    this.log('deactivated');
    done();
  }

  nextTuple(done) {
    const word = this.toSend.shift();
    if (!word) {
      setTimeout(done, 20);
      return;
    }
    this.emit({tuple: [word], id: word}, tasks => {
      if (word === 'acked') {
        this.log('sent to', tasks);
        this.emitDirect({task: this.direct, tuple: ['from the spout'], stream: 'direct'});
        measureAndComplain(this, 'spout');
      }
      done();
    });
  }

  ack(id, done) {
    this.log('ack', id);
    done();
  }

  fail(id, done) {
    this.log('fail', id);
    done();
  }
}

class Bolt extends storm.BasicBolt {
  initialize(conf, context, done) {
    done();
    this.direct = taskOf('direct', context);
    this.log(`task ${context.taskid}, ${conf.setting}, ${process.env.VARIABLE}`);
    this.log(fs.readFileSync('data/greeting.txt', 'utf8').trim());
    this.log('executable:', (fs.statSync('protocol.js').mode & 0o111) !== 0);
  }

  process(tup, done) {
    const word = tup.values[0];
    if (tup.isTickTuple()) {
      this.log('tick');
      done();
    } else if (word === 'failed here') {
      done(new Error(word));
    } else {
      this.emit({tuple: [word], anchorTupleId: word === 'unanchored' ? [] : tup.id}, tasks => {
        if (word === 'acked') {
          this.logWarn(`from ${tup.component} ${tup.task}, sent to`, tasks);
          const values = ['\u00e9\nend\n', 1.5, true, null, {list: [7]}];
          this.emitDirect(
              {task: this.direct, tuple: [values], stream: 'direct', anchorTupleId: tup.id});
          measureAndComplain(this, 'bolt');
        }
        done();
      });
    }
  }
}

new {spout: Spout, bolt: Bolt}[process.argv[2]]().run();
