import com.sun.jdi.Bootstrap;
import com.sun.jdi.Method;
import com.sun.jdi.VirtualMachine;
import com.sun.jdi.connect.ListeningConnector;
import com.sun.jdi.event.BreakpointEvent;
import com.sun.jdi.event.ClassPrepareEvent;
import com.sun.jdi.event.Event;
import com.sun.jdi.event.EventSet;
import com.sun.jdi.event.VMDisconnectEvent;
import com.sun.jdi.request.ClassPrepareRequest;
import com.sun.jdi.request.EventRequestManager;
import java.io.BufferedReader;
import java.io.ByteArrayOutputStream;
import java.io.InputStreamReader;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import javax.tools.ToolProvider;

/**
 * Compiles and traces test programs on request, so that the compiler warms up only once.
 *
 * <p>A request is a line of tab-separated words: {@code compile ARGUMENT...} or {@code trace FOLDER JAVA ARGUMENT...}.
 * The reply is any number of lines, and then {@code #ok} or {@code #failed}.
 */
final class Driver {
    /** Only ends a program that hangs. */
    private static final int PATIENCE_MS = 120_000;

    public static void main(String[] args) throws Exception {
        var requests = new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8));
        for (String request; (request = requests.readLine()) != null; ) {
            List<String> words = List.of(request.split("\t"));
            boolean succeeded = words.get(0).equals("compile")
                    ? compile(words.subList(1, words.size()))
                    : trace(Path.of(words.get(1)), words.get(2), words.subList(3, words.size()));
            System.out.println(succeeded ? "\n#ok" : "\n#failed");
        }
    }

    private static boolean compile(List<String> arguments) {
        var messages = new ByteArrayOutputStream();
        int status = ToolProvider.getSystemJavaCompiler().run(null, messages, messages, arguments.toArray(String[]::new));
        System.out.print(messages);
        return status == 0;
    }

    /** Runs a program under the debugger, which works on every JDK and leaves the classes as they are. */
    private static boolean trace(Path folder, String java, List<String> arguments) throws Exception {
        ListeningConnector connector = Bootstrap.virtualMachineManager().listeningConnectors().stream()
                .filter(candidate -> candidate.transport().name().equals("dt_socket"))
                .findFirst()
                .orElseThrow();
        var settings = connector.defaultArguments();
        settings.get("localAddress").setValue("127.0.0.1");
        settings.get("timeout").setValue(String.valueOf(PATIENCE_MS));
        String address = connector.startListening(settings);
        String agent = "-agentlib:jdwp=transport=dt_socket,address=127.0.0.1" + address.substring(address.lastIndexOf(':'));

        var command = new ArrayList<>(List.of(java, agent, "-Xint", "-XX:+UseSerialGC", "-cp", "."));
        command.addAll(arguments);
        Path log = folder.resolveSibling("output.txt");
        Process program = new ProcessBuilder(command)
                .directory(folder.toFile())
                .redirectErrorStream(true)
                .redirectOutput(log.toFile())
                .start();
        try {
            List<String> entered = enteredMethods(connector.accept(settings), folder);
            boolean succeeded = program.waitFor() == 0;
            System.out.print(succeeded ? String.join("\n", entered) : Files.readString(log));
            return succeeded;
        } finally {
            program.destroyForcibly();
            connector.stopListening(settings);
        }
    }

    /** Stops once at the start of each method of the classes in the folder. */
    private static List<String> enteredMethods(VirtualMachine vm, Path folder) throws InterruptedException {
        EventRequestManager requests = vm.eventRequestManager();
        ClassPrepareRequest prepared = requests.createClassPrepareRequest();
        List.of("java.*", "jdk.*", "sun.*").forEach(prepared::addClassExclusionFilter);
        prepared.enable();

        var entered = new ArrayList<String>();
        for (EventSet events; (events = vm.eventQueue().remove(PATIENCE_MS)) != null; events.resume()) {
            for (Event event : events) {
                if (event instanceof VMDisconnectEvent) {
                    return entered;
                } else if (event instanceof BreakpointEvent stop) {
                    Method method = stop.location().method();
                    entered.add(internal(method.declaringType().name()) + "." + method.name() + ":" + method.signature());
                    stop.request().disable();
                } else if (event instanceof ClassPrepareEvent loaded
                        && Files.exists(folder.resolve(internal(loaded.referenceType().name()) + ".class"))) {
                    for (Method method : loaded.referenceType().methods()) {
                        if (!method.isAbstract() && !method.isNative()) {
                            requests.createBreakpointRequest(method.locationOfCodeIndex(0)).enable();
                        }
                    }
                }
            }
        }
        throw new IllegalStateException("the program in " + folder + " hangs");
    }

    private static String internal(String className) {
        return className.replace('.', '/');
    }
}
