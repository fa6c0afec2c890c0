// Without stack maps, values still meet on the stack after a branch, and may be swapped there.
// jdk: 17-21
// generator: NoStackMaps$Generator
// java: Generated
// calligraph: --main Generated
import static jdk.internal.org.objectweb.asm.Opcodes.*;

import java.nio.file.Files;
import java.nio.file.Path;
import jdk.internal.org.objectweb.asm.ClassWriter;
import jdk.internal.org.objectweb.asm.Label;
import jdk.internal.org.objectweb.asm.MethodVisitor;

class NoStackMaps {
    abstract static class Part {
        abstract void use(Object argument);
    }

    static class Left extends Part {
        void use(Object argument) {} // live
    }

    static class Right extends Part {
        void use(Object argument) {} // live
    }

    static class Generator {
        static void allocate(MethodVisitor code, String type) {
            code.visitTypeInsn(NEW, type);
            code.visitInsn(DUP);
            code.visitMethodInsn(INVOKESPECIAL, type, "<init>", "()V", false);
        }

        public static void main(String[] args) throws Exception {
            var writer = new ClassWriter(ClassWriter.COMPUTE_MAXS);
            writer.visit(V1_5, ACC_PUBLIC, "Generated", null, "java/lang/Object", null);
            MethodVisitor choose = writer.visitMethod(ACC_STATIC, "choose", "(Z)V", null, null);
            Label right = new Label(), join = new Label();
            choose.visitLdcInsn("argument");
            choose.visitVarInsn(ILOAD, 0);
            choose.visitJumpInsn(IFEQ, right);
            allocate(choose, "NoStackMaps$Left");
            choose.visitLabel(join);
            choose.visitInsn(SWAP);
            choose.visitMethodInsn(INVOKEVIRTUAL, "NoStackMaps$Part", "use", "(Ljava/lang/Object;)V", false);
            choose.visitInsn(RETURN);
            choose.visitLabel(right);
            allocate(choose, "NoStackMaps$Right");
            choose.visitJumpInsn(GOTO, join);
            choose.visitMaxs(0, 0);

            MethodVisitor main = writer.visitMethod(ACC_PUBLIC | ACC_STATIC, "main", "([Ljava/lang/String;)V", null, null);
            for (int side : new int[] {ICONST_0, ICONST_1}) {
                main.visitInsn(side);
                main.visitMethodInsn(INVOKESTATIC, "Generated", "choose", "(Z)V", false);
            }
            main.visitInsn(RETURN);
            main.visitMaxs(0, 0);
            Files.write(Path.of("Generated.class"), writer.toByteArray());
        }
    }
}
