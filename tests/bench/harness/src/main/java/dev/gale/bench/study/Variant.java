package dev.gale.bench.study;

import dev.gale.bench.engine.Contender;
import dev.gale.bench.engine.Engine;
import java.util.List;

/** Gale with one change to how it runs a topology. */
interface Variant extends Engine {
  @Override
  default List<Contender> contenders() {
    return List.of(Contender.GALE);
  }

  /** Gale's engines have no process between topologies. */
  @Override
  default void close() {}
}
