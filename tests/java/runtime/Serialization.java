// Object streams call private callbacks, and the constructor of the first ancestor that is not serializable.
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.Externalizable;
import java.io.IOException;
import java.io.ObjectInput;
import java.io.ObjectInputStream;
import java.io.ObjectOutput;
import java.io.ObjectOutputStream;
import java.io.Serializable;

@SuppressWarnings("serial")
class Serialization {
    static class Plain {
        Plain() {} // live

        Plain(int ignored) {}
    }

    static class Parent extends Plain implements Serializable {
        Parent() {
            super(1);
        }

        private void readObject(ObjectInputStream in) {} // live
    }

    static class Saved extends Parent {
        final Object[] parts = {new External(1), new Replaced()};

        private void writeObject(ObjectOutputStream out) throws IOException { // live
            out.defaultWriteObject();
        }

        private void readObject(ObjectInputStream in) throws IOException, ClassNotFoundException { // live
            in.defaultReadObject();
        }
    }

    public static class External implements Externalizable {
        public External() {} // live

        External(int ignored) {}

        public void writeExternal(ObjectOutput out) {} // live

        public void readExternal(ObjectInput in) {} // live
    }

    static class Replaced implements Serializable {
        private Object writeReplace() { return new Stub(); } // live
    }

    static class Stub implements Serializable {
        private Object readResolve() { return new Resolved(); } // live
    }

    static class Resolved {
        void use() {} // live
    }

    static class NotSerializable {
        private void writeObject(ObjectOutputStream out) {} // dead
    }

    static byte[] write() throws IOException {
        var bytes = new ByteArrayOutputStream();
        new ObjectOutputStream(bytes).writeObject(new Saved());
        return bytes.toByteArray();
    }

    public static void main(String[] args) throws Exception {
        new NotSerializable();
        Saved saved = (Saved) new ObjectInputStream(new ByteArrayInputStream(write())).readObject();
        ((Resolved) saved.parts[1]).use();
    }
}
