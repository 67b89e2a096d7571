package dev.gale.loader;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Set;
import java.util.regex.Pattern;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;

/** Has a method hand what it opens to {@link Leftovers}. */
final class OpeningRewriter extends MethodVisitor {
  private static final String LEFTOVERS = Type.getInternalName(Leftovers.class);

  private static final Set<String> CONSTRUCTED =
      Set.of(
          "java/util/Timer",
          "java/util/concurrent/ThreadPoolExecutor",
          "java/util/concurrent/ScheduledThreadPoolExecutor",
          "java/util/concurrent/ForkJoinPool",
          "java/net/Socket",
          "java/net/ServerSocket",
          "java/net/DatagramSocket");

  private static final Pattern FACTORY =
      Pattern.compile(
          "java/util/concurrent/Executors\\.new\\w+(Pool|Executor)"
              + "|java/lang/ProcessBuilder\\.start|java/lang/Runtime\\.exec"
              + "|javax/net/[\\w/]+Factory\\.create\\w*Socket"
              + "|java/n[\\w/]+ServerSocket(Channel)?\\.accept"
              + "|java/nio/channels/[\\w/]*(SocketChannel|DatagramChannel|Selector|SelectorProvider)\\.open\\w*");

  /** Under any shading. Storm's opaque Trident spouts, for one, never close their client. */
  private static final String CURATOR = "/curator/framework/CuratorFrameworkFactory$Builder";

  private final boolean isConstructor;

  /**
   * For each object under construction: whether a copy stays on the stack, as compilers have it.
   */
  private final Deque<Boolean> keepsCopy = new ArrayDeque<>();

  /** Counts the instructions that can follow a {@code new}. */
  private int sinceNew = Integer.MIN_VALUE;

  OpeningRewriter(MethodVisitor next, String method) {
    super(Opcodes.ASM9, next);
    isConstructor = method.equals("<init>");
  }

  static boolean concerns(String owner, String method) {
    return constructs(owner, method) || makes(owner, method) || addsHook(owner, method);
  }

  private static boolean constructs(String owner, String method) {
    return method.equals("<init>") && CONSTRUCTED.contains(owner);
  }

  private static boolean makes(String owner, String method) {
    return owner.startsWith("java")
        ? FACTORY.matcher(owner + "." + method).matches()
        : method.equals("build") && owner.endsWith(CURATOR);
  }

  private static boolean addsHook(String owner, String method) {
    return method.equals("addShutdownHook") && owner.equals("java/lang/Runtime");
  }

  @Override
  public void visitTypeInsn(int opcode, String type) {
    super.visitTypeInsn(opcode, type);
    boolean isTracked = opcode == Opcodes.NEW && CONSTRUCTED.contains(type);
    sinceNew = isTracked ? 0 : Integer.MIN_VALUE;
    if (isTracked) {
      keepsCopy.push(false);
    }
  }

  @Override
  public void visitInsn(int opcode) {
    super.visitInsn(opcode);
    if (++sinceNew == 1 && opcode == Opcodes.DUP) {
      keepsCopy.pop();
      keepsCopy.push(true);
    }
  }

  @Override
  public void visitVarInsn(int opcode, int variable) {
    super.visitVarInsn(opcode, variable);
    if (++sinceNew == 2 && opcode == Opcodes.ASTORE) {
      keepsCopy.pop();
      keepsCopy.push(false);
    }
  }

  @Override
  public void visitMethodInsn(
      int opcode, String owner, String name, String descriptor, boolean isInterface) {
    sinceNew = Integer.MIN_VALUE;
    if (addsHook(owner, name)) {
      super.visitInsn(Opcodes.DUP);
      super.visitMethodInsn(
          Opcodes.INVOKESTATIC, LEFTOVERS, "hooking", "(Ljava/lang/Thread;)V", false);
    }
    super.visitMethodInsn(opcode, owner, name, descriptor, isInterface);
    boolean constructs = constructs(owner, name);
    if (constructs && keepsCopy.isEmpty() && isConstructor) {
      super.visitVarInsn(Opcodes.ALOAD, 0); // It was a subclass's call of super.
      handOver();
    } else if (constructs
        ? Boolean.TRUE.equals(keepsCopy.poll())
        : makes(owner, name) && Type.getReturnType(descriptor).getSort() == Type.OBJECT) {
      super.visitInsn(Opcodes.DUP);
      handOver();
    }
  }

  private void handOver() {
    super.visitMethodInsn(
        Opcodes.INVOKESTATIC, LEFTOVERS, "opened", "(Ljava/lang/Object;)V", false);
  }

  @Override
  public void visitMaxs(int maxStack, int maxLocals) {
    super.visitMaxs(maxStack + 1, maxLocals);
  }
}
