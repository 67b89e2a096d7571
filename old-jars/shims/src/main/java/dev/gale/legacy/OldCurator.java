package dev.gale.legacy;

import java.util.List;
import java.util.Map;
import org.apache.storm.shade.org.apache.curator.framework.CuratorFramework;
import org.apache.storm.shade.org.apache.zookeeper.data.ACL;
import org.apache.storm.utils.CuratorUtils;
import org.apache.storm.utils.Utils;
import org.apache.storm.utils.ZookeeperAuthInfo;
import org.jspecify.annotations.Nullable;

/** The ways in which {@code Utils} used to make ZooKeeper clients. */
public final class OldCurator {
  private OldCurator() {}

  @Replaces(in = Utils.class, until = "0.9")
  public static CuratorFramework newCurator(
      Map<String, Object> conf, List<String> servers, Object port) {
    return CuratorUtils.newCurator(conf, servers, port, "", null, null);
  }

  @Replaces(in = Utils.class, until = "1.x")
  public static CuratorFramework newCurator(
      Map<String, Object> conf, List<String> servers, Object port, String root) {
    return CuratorUtils.newCurator(conf, servers, port, root, null, null);
  }

  @Replaces(in = Utils.class, until = "1.x")
  public static CuratorFramework newCurator(
      Map<String, Object> conf,
      List<String> servers,
      Object port,
      @Nullable ZookeeperAuthInfo auth) {
    return CuratorUtils.newCurator(conf, servers, port, "", auth, null);
  }

  @Replaces(in = Utils.class, until = "1.x")
  public static CuratorFramework newCurator(
      Map<String, Object> conf,
      List<String> servers,
      Object port,
      String root,
      @Nullable ZookeeperAuthInfo auth) {
    return CuratorUtils.newCurator(conf, servers, port, root, auth, null);
  }

  @Replaces(in = Utils.class, until = "1.x")
  public static CuratorFramework newCurator(
      Map<String, Object> conf,
      List<String> servers,
      Object port,
      String root,
      @Nullable List<ACL> acls) {
    return CuratorUtils.newCurator(conf, servers, port, root, null, acls);
  }

  @Replaces(in = Utils.class, until = "1.x")
  public static CuratorFramework newCurator(
      Map<String, Object> conf,
      List<String> servers,
      Object port,
      @Nullable ZookeeperAuthInfo auth,
      @Nullable List<ACL> acls) {
    return CuratorUtils.newCurator(conf, servers, port, "", auth, acls);
  }

  @Replaces(in = Utils.class, until = "1.x")
  public static CuratorFramework newCurator(
      Map<String, Object> conf,
      List<String> servers,
      Object port,
      String root,
      @Nullable ZookeeperAuthInfo auth,
      @Nullable List<ACL> acls) {
    return CuratorUtils.newCurator(conf, servers, port, root, auth, acls);
  }

  @Replaces(in = Utils.class, until = "0.9")
  public static CuratorFramework newCuratorStarted(
      Map<String, Object> conf, List<String> servers, Object port) {
    return CuratorUtils.newCuratorStarted(conf, servers, port, "", null, null);
  }

  @Replaces(in = Utils.class, until = "1.x")
  public static CuratorFramework newCuratorStarted(
      Map<String, Object> conf, List<String> servers, Object port, String root) {
    return CuratorUtils.newCuratorStarted(conf, servers, port, root, null, null);
  }

  @Replaces(in = Utils.class, until = "1.x")
  public static CuratorFramework newCuratorStarted(
      Map<String, Object> conf,
      List<String> servers,
      Object port,
      @Nullable ZookeeperAuthInfo auth) {
    return CuratorUtils.newCuratorStarted(conf, servers, port, "", auth, null);
  }

  @Replaces(in = Utils.class, until = "1.x")
  public static CuratorFramework newCuratorStarted(
      Map<String, Object> conf,
      List<String> servers,
      Object port,
      String root,
      @Nullable ZookeeperAuthInfo auth) {
    return CuratorUtils.newCuratorStarted(conf, servers, port, root, auth, null);
  }

  @Replaces(in = Utils.class, until = "1.x")
  public static CuratorFramework newCuratorStarted(
      Map<String, Object> conf,
      List<String> servers,
      Object port,
      @Nullable ZookeeperAuthInfo auth,
      @Nullable List<ACL> acls) {
    return CuratorUtils.newCuratorStarted(conf, servers, port, "", auth, acls);
  }

  @Replaces(in = Utils.class, until = "1.x")
  public static CuratorFramework newCuratorStarted(
      Map<String, Object> conf,
      List<String> servers,
      Object port,
      String root,
      @Nullable ZookeeperAuthInfo auth,
      @Nullable List<ACL> acls) {
    return CuratorUtils.newCuratorStarted(conf, servers, port, root, auth, acls);
  }
}
