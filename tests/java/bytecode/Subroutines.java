// A class of version 45 has no stack maps, and its finally blocks are subroutines, by jsr and ret.
// jdk: 17-21
// generator: Subroutines$Generator
// java: Generated
// calligraph: --main Generated
import static jdk.internal.org.objectweb.asm.Opcodes.*;

import java.nio.file.Files;
import java.nio.file.Path;
import jdk.internal.org.objectweb.asm.ClassWriter;
import jdk.internal.org.objectweb.asm.Label;
import jdk.internal.org.objectweb.asm.MethodVisitor;

class Subroutines {
    abstract static class Part {
        abstract void use();
    }

    static class KeptAcross extends Part {
        void use() {} // live
    }

    static class SetInside extends Part {
        void use() {} // live
    }

    static class NeverMade extends Part {
        void use() {} // dead from rta
    }

    static void afterSecondReturn() {} // live

    static class Generator {
        /** Past 255, so that the instructions are wide. */
        static final int RETURN_ADDRESS = 300;

        static void allocate(MethodVisitor code, String type, int local) {
            code.visitTypeInsn(NEW, type);
            code.visitInsn(DUP);
            code.visitMethodInsn(INVOKESPECIAL, type, "<init>", "()V", false);
            code.visitVarInsn(ASTORE, local);
        }

        static void use(MethodVisitor code, int local) {
            code.visitVarInsn(ALOAD, local);
            code.visitMethodInsn(INVOKEVIRTUAL, "Subroutines$Part", "use", "()V", false);
        }

        public static void main(String[] args) throws Exception {
            var writer = new ClassWriter(ClassWriter.COMPUTE_MAXS);
            writer.visit(V1_1, ACC_PUBLIC, "Generated", null, "java/lang/Object", null);
            MethodVisitor main = writer.visitMethod(ACC_PUBLIC | ACC_STATIC, "main", "([Ljava/lang/String;)V", null, null);
            var subroutine = new Label();
            main.visitJumpInsn(JSR, subroutine);
            use(main, 2);
            allocate(main, "Subroutines$KeptAcross", 1);
            main.visitJumpInsn(JSR, subroutine);
            use(main, 1);
            main.visitMethodInsn(INVOKESTATIC, "Subroutines", "afterSecondReturn", "()V", false);
            main.visitInsn(RETURN);

            main.visitLabel(subroutine);
            main.visitVarInsn(ASTORE, RETURN_ADDRESS);
            allocate(main, "Subroutines$SetInside", 2);
            main.visitVarInsn(RET, RETURN_ADDRESS);
            main.visitMaxs(0, 0);
            Files.write(Path.of("Generated.class"), writer.toByteArray());
        }
    }
}
