import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.stream.Stream;
import weka.classifiers.Classifier;
import weka.core.Attribute;
import weka.core.FastVector;
import weka.core.Instance;
import weka.core.Instances;

/** Prints the seconds that a classifier takes. Arguments: file, kinds, class name, options. */
public class TimeWeka {
    public static void main(String[] args) throws Exception {
        double[][] rows = Files.lines(Path.of(args[0]))
            .map(line -> Stream.of(line.split(",")).mapToDouble(Double::parseDouble).toArray())
            .toArray(double[][]::new);
        FastVector columns = new FastVector();
        for (int at = 0; at < args[1].length(); at++) {
            int column = at;
            FastVector values = new FastVector();
            double most = Stream.of(rows).mapToDouble(row -> row[column]).max().getAsDouble();
            for (int value = 0; value <= most; value++) values.addElement("v" + value);
            boolean numeric = args[1].charAt(at) == 'n';
            columns.addElement(numeric ? new Attribute("x" + at) : new Attribute("x" + at, values));
        }
        Instances data = new Instances("work", columns, rows.length);
        data.setClassIndex(columns.size() - 1);
        for (double[] row : rows) data.add(new Instance(1, row));

        for (int warming = 0; warming < 3; warming++) time(args, new Instances(data, 0, 10000));
        double first = time(args, data);
        System.out.println(first > 6 ? first : Math.min(first, time(args, data)));
    }

    static double time(String[] args, Instances data) throws Exception {
        Classifier learner = Classifier.forName(args[2], Arrays.copyOfRange(args, 3, args.length));
        long start = System.nanoTime();
        learner.buildClassifier(data);
        return (System.nanoTime() - start) / 1e9;
    }
}
