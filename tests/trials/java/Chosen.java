import java.nio.file.Files;
import java.nio.file.Paths;
import java.util.List;

/** Runs the program and the variant that a file names, so that many tests can share a worker. */
public class Chosen {
  public static void main(String[] args) throws Exception {
    List<String> choice = Files.readAllLines(Paths.get(args[3]));
    String[] own = {args[0], args[1], args[2], choice.get(1)};
    Class.forName(choice.get(0)).getMethod("main", String[].class).invoke(null, (Object) own);
  }
}
