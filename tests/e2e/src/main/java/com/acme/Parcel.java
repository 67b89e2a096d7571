package com.acme;

/** A value that only Kryo can carry between workers. */
public final class Parcel {
  final String label;

  public Parcel() {
    this("");
  }

  Parcel(String label) {
    this.label = label;
  }
}
