// Reading a lambda back calls the compiler's $deserializeLambda$.
// live: SerializableLambda.$deserializeLambda$
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.io.Serializable;

class SerializableLambda {
    interface Action extends Serializable {
        void act();
    }

    static void acted() {} // live

    static byte[] write() throws Exception {
        var bytes = new ByteArrayOutputStream();
        new ObjectOutputStream(bytes).writeObject((Action) () -> acted());
        return bytes.toByteArray();
    }

    public static void main(String[] args) throws Exception {
        ((Action) new ObjectInputStream(new ByteArrayInputStream(write())).readObject()).act();
    }
}
