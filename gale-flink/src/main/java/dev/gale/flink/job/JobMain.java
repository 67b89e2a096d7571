package dev.gale.flink.job;

import dev.gale.flink.ship.JobJar;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;

/** The main of a job jar. Flink runs it in the JobManager. It runs none of the user's code. */
public final class JobMain {
  private JobMain() {}

  public static void main(String[] args) throws Exception {
    StreamExecutionEnvironment flink = StreamExecutionEnvironment.getExecutionEnvironment();
    JobTranslator.translate(JobJar.readLaunch(JobMain.class.getClassLoader()), flink);
    flink.executeAsync();
  }
}
