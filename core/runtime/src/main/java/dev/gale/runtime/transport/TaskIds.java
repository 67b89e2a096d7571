package dev.gale.runtime.transport;

import java.io.Serializable;
import java.util.AbstractList;
import java.util.ArrayList;
import java.util.List;
import java.util.RandomAccess;
import org.jspecify.annotations.Nullable;

/**
 * What {@code emit} returns: a list of task ids that is the caller's to change, as on Storm. It is
 * one small object until then, which the JIT compiler can drop where the caller ignores it.
 */
public final class TaskIds extends AbstractList<Integer> implements RandomAccess, Serializable {
  /** A task that a tuple was sent to. */
  public interface Destination {
    int task();
  }

  // Not final: that would cost every emit a memory fence on ARM.
  private transient Destination[] targets;
  private transient @Nullable List<Integer> changed;

  public TaskIds(Destination[] targets) {
    this.targets = targets;
  }

  @Override
  public int size() {
    return changed == null ? targets.length : changed.size();
  }

  @Override
  public Integer get(int index) {
    return changed == null ? targets[index].task() : changed.get(index);
  }

  @Override
  public Integer set(int index, Integer task) {
    return changeable().set(index, task);
  }

  @Override
  public void add(int index, Integer task) {
    changeable().add(index, task);
  }

  @Override
  public Integer remove(int index) {
    return changeable().remove(index);
  }

  private List<Integer> changeable() {
    if (changed == null) {
      changed = new ArrayList<>(this);
    }
    return changed;
  }

  private Object writeReplace() {
    return new ArrayList<>(this);
  }
}
