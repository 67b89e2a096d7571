package dev.gale.link.fix;

import static org.objectweb.asm.Opcodes.ACC_PRIVATE;
import static org.objectweb.asm.Opcodes.ACC_STATIC;
import static org.objectweb.asm.Opcodes.CHECKCAST;
import static org.objectweb.asm.Opcodes.GETFIELD;
import static org.objectweb.asm.Opcodes.GETSTATIC;
import static org.objectweb.asm.Opcodes.H_INVOKESTATIC;
import static org.objectweb.asm.Opcodes.INVOKEINTERFACE;
import static org.objectweb.asm.Opcodes.INVOKESPECIAL;
import static org.objectweb.asm.Opcodes.INVOKESTATIC;
import static org.objectweb.asm.Opcodes.INVOKEVIRTUAL;
import static org.objectweb.asm.Opcodes.NEW;
import static org.objectweb.asm.Opcodes.POP;
import static org.objectweb.asm.Opcodes.POP2;

import dev.gale.bridge.StormVersion;
import dev.gale.link.classes.Hierarchy;
import dev.gale.link.classes.Hierarchy.Declared;
import dev.gale.link.fix.Shims.Shim;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import org.objectweb.asm.Handle;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.FieldInsnNode;
import org.objectweb.asm.tree.InsnList;
import org.objectweb.asm.tree.InsnNode;
import org.objectweb.asm.tree.InvokeDynamicInsnNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;
import org.objectweb.asm.tree.TypeInsnNode;

/** Mends one class's uses of members that Storm or Kryo no longer has in that form. */
final class CallSites {
  private static final StormVersion STORM_1 = StormVersion.anyOf(1);

  private final Hierarchy hierarchy;
  private final Shims shims;
  private final ClassNode caller;
  private final Changes changes;
  private final boolean isFromBacktype;
  private final Set<Shim> standInClasses = new HashSet<>();

  CallSites(
      Hierarchy hierarchy, Shims shims, ClassNode caller, Changes changes, boolean isFromBacktype) {
    this.isFromBacktype = isFromBacktype;
    this.hierarchy = hierarchy;
    this.shims = shims;
    this.caller = caller;
    this.changes = changes;
  }

  void mend() {
    for (MethodNode method : caller.methods) {
      for (AbstractInsnNode instruction : method.instructions.toArray()) {
        if (instruction instanceof MethodInsnNode call && isPartOfStorm(call.owner)) {
          mendCall(call, method.instructions);
        } else if (instruction instanceof FieldInsnNode access && isPartOfStorm(access.owner)) {
          mendField(access);
        } else if (instruction instanceof InvokeDynamicInsnNode lambda) {
          mendMethodReferences(lambda.bsmArgs);
        }
      }
    }
    standInClasses.forEach(this::construct);
  }

  private boolean isPartOfStorm(String owner) {
    return !owner.startsWith("java/")
        && !owner.startsWith("[")
        && hierarchy.ancestors(owner).stream()
            .anyMatch(
                type ->
                    type.name.startsWith(Renames.STORM)
                        || type.name.startsWith("com/esotericsoftware/"));
  }

  private void mendCall(MethodInsnNode call, InsnList code) {
    boolean isStatic = call.getOpcode() == INVOKESTATIC;
    Optional<Shim> replacement = replacementOf(call.owner, call.name, call.desc, isStatic);
    if (replacement.isEmpty() && links(call.owner, call.name, call.desc, isStatic)) {
      mendKindOfOwner(call);
      return;
    }
    Shim standIn = shims.constructors.get(call.owner);
    if (call.name.equals("<init>") && standIn != null) {
      standInClasses.add(standIn);
    } else if (replacement.isPresent() && call.getOpcode() != INVOKESPECIAL) {
      Shim shim = replacement.get();
      code.set(
          call, new MethodInsnNode(INVOKESTATIC, shim.owner(), shim.name(), shim.descriptor()));
      changes.note(shim.lastNeededBy());
    } else {
      successorOf(call, isStatic).ifPresent(successor -> redirect(call, successor.method(), code));
    }
  }

  private boolean links(String owner, String name, String descriptor, boolean isStatic) {
    return hierarchy.method(owner, name, descriptor).filter(m -> isUsable(m, isStatic)).isPresent();
  }

  private boolean isUsable(Declared method, boolean isStatic) {
    boolean isHidden = method.is(ACC_PRIVATE) && !isNestmate(method.owner().name);
    return !isHidden && method.is(ACC_STATIC) == isStatic;
  }

  private boolean isNestmate(String other) {
    return other.split("\\$", 2)[0].equals(caller.name.split("\\$", 2)[0]);
  }

  /** For a class that became an interface, or the other way round. */
  private void mendKindOfOwner(MethodInsnNode call) {
    boolean isInterface = hierarchy.isInterface(call.owner);
    boolean isVirtual = call.getOpcode() == INVOKEVIRTUAL || call.getOpcode() == INVOKEINTERFACE;
    if (isVirtual && call.itf != isInterface) {
      call.itf = isInterface;
      call.setOpcode(isInterface ? INVOKEINTERFACE : INVOKEVIRTUAL);
      changes.note();
    }
  }

  private Optional<Shim> replacementOf(
      String owner, String name, String descriptor, boolean isStatic) {
    return shims.replacements.stream()
        .filter(shim -> shim.name().equals(name) && hierarchy.isSubtype(owner, shim.subject()))
        .filter(
            shim ->
                shim.descriptor()
                    .equals(
                        isStatic
                            ? descriptor
                            : "(L" + shim.subject() + ";" + descriptor.substring(1)))
        .filter(
            shim ->
                shim.changedMeaning() ? isFromBacktype : !links(owner, name, descriptor, isStatic))
        .findFirst();
  }

  /**
   * The one method that a recompile would have called: it takes wider types, or returns another.
   */
  private Optional<Declared> successorOf(MethodInsnNode call, boolean isStatic) {
    List<Declared> fitting =
        hierarchy
            .methods(call.owner, call.name)
            .filter(method -> isUsable(method, isStatic) && fits(call.desc, method.method().desc))
            .toList();
    return fitting.stream()
        .filter(
            narrowest ->
                fitting.stream().allMatch(m -> takes(m.method().desc, narrowest.method().desc)))
        .findFirst();
  }

  private boolean fits(String called, String offered) {
    Type wanted = Type.getReturnType(called);
    Type given = Type.getReturnType(offered);
    return takes(offered, called)
        && (wanted.equals(Type.VOID_TYPE) || isA(given, wanted) || isA(wanted, given));
  }

  private boolean takes(String method, String argumentsOf) {
    Type[] parameters = Type.getArgumentTypes(method);
    Type[] arguments = Type.getArgumentTypes(argumentsOf);
    return parameters.length == arguments.length
        && IntStream.range(0, arguments.length).allMatch(i -> isA(arguments[i], parameters[i]));
  }

  private boolean isA(Type type, Type wider) {
    return type.equals(wider)
        || (type.getSort() >= Type.ARRAY
            && wider.getSort() == Type.OBJECT
            && hierarchy.isSubtype(type.getInternalName(), wider.getInternalName()));
  }

  private void redirect(MethodInsnNode call, MethodNode successor, InsnList code) {
    Type wanted = Type.getReturnType(call.desc);
    Type given = Type.getReturnType(successor.desc);
    call.desc = successor.desc;
    changes.note();
    if (wanted.equals(Type.VOID_TYPE) && given.getSize() > 0) {
      code.insert(call, new InsnNode(given.getSize() == 2 ? POP2 : POP));
      if (call.name.startsWith("submitTopology")) {
        changes.note(STORM_1);
      }
    } else if (!isA(given, wanted)) {
      code.insert(call, new TypeInsnNode(CHECKCAST, wanted.getInternalName()));
    }
    mendKindOfOwner(call);
  }

  /** Some fields have a narrower type now, and Storm 2.1 took the underscore off their names. */
  private void mendField(FieldInsnNode access) {
    if (hierarchy.field(access.owner, access.name, access.desc).isPresent()) {
      return;
    }
    boolean isRead = access.getOpcode() == GETFIELD || access.getOpcode() == GETSTATIC;
    String name = access.name.replaceFirst("^_", "");
    hierarchy.ancestors(access.owner).stream()
        .flatMap(type -> type.fields.stream())
        .filter(field -> field.name.equals(name) && (field.access & ACC_PRIVATE) == 0)
        .filter(
            field ->
                field.desc.equals(access.desc)
                    || (isRead && isA(Type.getType(field.desc), Type.getType(access.desc))))
        .findFirst()
        .ifPresent(
            field -> {
              access.name = field.name;
              access.desc = field.desc;
              changes.note();
            });
  }

  private void mendMethodReferences(Object[] arguments) {
    for (int i = 0; i < arguments.length; i++) {
      if (arguments[i] instanceof Handle target && isPartOfStorm(target.getOwner())) {
        boolean isStatic = target.getTag() == H_INVOKESTATIC;
        Optional<Shim> replacement =
            replacementOf(target.getOwner(), target.getName(), target.getDesc(), isStatic);
        if (replacement.isPresent()) {
          Shim shim = replacement.get();
          arguments[i] =
              new Handle(H_INVOKESTATIC, shim.owner(), shim.name(), shim.descriptor(), false);
          changes.note(shim.lastNeededBy());
        }
      }
    }
  }

  /** Makes the class build, or extend, a subclass that has the old constructors as well. */
  private void construct(Shim standIn) {
    changes.note(standIn.lastNeededBy());
    if (standIn.subject().equals(caller.superName)) {
      caller.superName = standIn.owner();
    }
    for (MethodNode method : caller.methods) {
      for (AbstractInsnNode instruction : method.instructions) {
        if (instruction instanceof TypeInsnNode type
            && type.getOpcode() == NEW
            && type.desc.equals(standIn.subject())) {
          type.desc = standIn.owner();
        } else if (instruction instanceof MethodInsnNode call
            && call.getOpcode() == INVOKESPECIAL
            && call.owner.equals(standIn.subject())) {
          call.owner = standIn.owner();
        }
      }
    }
  }
}
