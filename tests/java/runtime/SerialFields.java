// A class writes and reads its serial fields by name.
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.io.Serializable;

@SuppressWarnings("serial")
class SerialFields {
    static class Part implements Serializable {
        void check() {} // live
    }

    static class Whole implements Serializable {
        Part part;

        private void writeObject(ObjectOutputStream out) throws IOException {
            out.putFields().put("part", new Part());
            out.writeFields();
        }

        private void readObject(ObjectInputStream in) throws IOException, ClassNotFoundException {
            ((Part) in.readFields().get("part", null)).check();
        }
    }

    public static void main(String[] args) throws Exception {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (ObjectOutputStream out = new ObjectOutputStream(bytes)) {
            out.writeObject(new Whole());
        }
        new ObjectInputStream(new ByteArrayInputStream(bytes.toByteArray())).readObject();
    }
}
