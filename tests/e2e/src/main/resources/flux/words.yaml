# Both scripts, and the adapters that they import, come with Flux.
name: "${name}"
config:
  topology.max.spout.pending: 10
spouts:
  - id: sentences
    className: org.apache.storm.flux.wrappers.spouts.FluxShellSpout
    constructorArgs: [[node, randomsentence.js], [sentence]]
bolts:
  - id: split
    className: org.apache.storm.flux.wrappers.bolts.FluxShellBolt
    constructorArgs: [["${ENV-INTERPRETER}", splitsentence.py], [word]]
  - id: log
    className: org.apache.storm.flux.wrappers.bolts.LogInfoBolt
streams:
  - {from: sentences, to: split, grouping: {type: SHUFFLE}}
  - {from: split, to: log, grouping: {type: FIELDS, args: [word]}}
