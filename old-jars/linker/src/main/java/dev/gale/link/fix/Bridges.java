package dev.gale.link.fix;

import static org.objectweb.asm.Opcodes.ACC_ABSTRACT;
import static org.objectweb.asm.Opcodes.ACC_INTERFACE;
import static org.objectweb.asm.Opcodes.ACC_PROTECTED;
import static org.objectweb.asm.Opcodes.ACC_PUBLIC;
import static org.objectweb.asm.Opcodes.ACC_STATIC;
import static org.objectweb.asm.Opcodes.ACC_SYNTHETIC;
import static org.objectweb.asm.Opcodes.INVOKESTATIC;

import dev.gale.link.classes.Hierarchy;
import dev.gale.link.fix.Shims.Shim;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.objectweb.asm.Type;
import org.objectweb.asm.commons.GeneratorAdapter;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.MethodNode;

/** Gives an old subclass of one of Storm's types the methods that Storm now calls. */
record Bridges(Hierarchy hierarchy, Shims shims, ClassNode type, Changes changes) {
  void add() {
    if ((type.access & ACC_INTERFACE) == 0) {
      shims.bridges.stream()
          .filter(bridge -> hierarchy.isSubtype(type.name, bridge.subject()))
          .forEach(this::addIfNeeded);
    }
  }

  private void addIfNeeded(Shim bridge) {
    String self = Type.getArgumentTypes(bridge.descriptor())[0].getInternalName();
    String descriptor = "(" + bridge.descriptor().substring(bridge.descriptor().indexOf(';') + 1);
    if (declared(type, bridge.name(), descriptor).isPresent()) {
      return;
    }
    if (!self.startsWith(Shims.PACKAGE)) {
      if ((type.access & ACC_ABSTRACT) == 0
          && !hierarchy.isImplemented(type.name, bridge.name(), descriptor)) {
        forward(bridge, descriptor);
      }
      return;
    }
    List<MethodNode> oldMethods = hierarchy.find(self).orElseThrow().methods;
    if (holders(bridge.subject())
        .anyMatch(
            h -> oldMethods.stream().anyMatch(m -> declared(h, m.name, m.desc).isPresent()))) {
      // They now implement an interface.
      oldMethods.stream()
          .flatMap(old -> declared(type, old.name, old.desc).stream())
          .forEach(own -> own.access = (own.access & ~ACC_PROTECTED) | ACC_PUBLIC);
      if (!type.interfaces.contains(self)) {
        type.interfaces.add(self);
      }
      forward(bridge, descriptor);
    }
  }

  /** Leaves out superclasses that are of the subject's type, which get their own bridges. */
  private Stream<ClassNode> holders(String subject) {
    return hierarchy.ancestors(type.name).stream()
        .filter(owner -> (owner.access & ACC_INTERFACE) == 0)
        .filter(owner -> owner.name.equals(type.name) || !hierarchy.isSubtype(owner.name, subject));
  }

  private static Optional<MethodNode> declared(ClassNode owner, String name, String descriptor) {
    return owner.methods.stream()
        .filter(method -> method.name.equals(name) && method.desc.equals(descriptor))
        .filter(method -> (method.access & (ACC_PUBLIC | ACC_PROTECTED)) != 0)
        .filter(method -> (method.access & ACC_STATIC) == 0)
        .findFirst();
  }

  private void forward(Shim bridge, String descriptor) {
    int access = ACC_PUBLIC | ACC_SYNTHETIC;
    MethodNode method = new MethodNode(access, bridge.name(), descriptor, null, null);
    GeneratorAdapter code = new GeneratorAdapter(method, access, bridge.name(), descriptor);
    code.loadThis();
    code.loadArgs();
    code.visitMethodInsn(INVOKESTATIC, bridge.owner(), bridge.name(), bridge.descriptor(), false);
    code.returnValue();
    code.endMethod();
    type.methods.add(method);
    changes.note(bridge.lastNeededBy());
  }
}
