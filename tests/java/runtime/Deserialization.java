// A stream that was written elsewhere holds objects that the program never allocates.
// withhold: Deserialization$Elsewhere
// java: Deserialization$Elsewhere
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.io.Serializable;

@SuppressWarnings("serial")
class Deserialization {
    static byte[] stored;

    interface Message extends Serializable {
        void deliver();
    }

    record Letter(int pages) implements Message {
        public void deliver() {} // live
    }

    static class Unrelated implements Serializable {
        void deliver() {} // dead
    }

    public static void main(String[] args) throws Exception {
        ((Message) new ObjectInputStream(new ByteArrayInputStream(stored)).readObject()).deliver();
    }

    static class Elsewhere {
        public static void main(String[] args) throws Exception {
            var bytes = new ByteArrayOutputStream();
            new ObjectOutputStream(bytes).writeObject(new Letter(1));
            stored = bytes.toByteArray();
            Deserialization.main(args);
        }
    }
}
