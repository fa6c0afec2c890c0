// A dependency finds the interfaces that extend its own, makes proxies of them, and runs their default methods.
// libraries: data
import java.io.File;

class Main {
    public static void main(String[] args) throws Exception {
        File classes = new File(Main.class.getProtectionDomain().getCodeSource().getLocation().toURI());
        data.Repositories.openAll(classes.listFiles(file -> file.getName().endsWith("hop"))[0]);
    }
}
