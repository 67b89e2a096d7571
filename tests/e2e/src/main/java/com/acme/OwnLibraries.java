package com.acme;

import org.apache.storm.Config;

/** Prints where each named class comes from, and runs on two workers so that Kryo is used. */
public final class OwnLibraries {
  private OwnLibraries() {}

  public static void main(String[] classNames) throws Exception {
    for (String name : classNames) {
      try {
        System.out.println(
            name
                + " from "
                + Class.forName(name).getProtectionDomain().getCodeSource().getLocation());
      } catch (ClassNotFoundException e) {
        System.out.println(name + " is out of sight");
      }
    }
    Config conf = new Config();
    conf.setNumWorkers(2);
    Numbers.submit("numbers", conf, new Sink());
  }
}
