package dev.gale.flink.state;

import dev.gale.bridge.state.StateStore;
import dev.gale.flink.control.VertexName;
import dev.gale.flink.storage.FlinkStorage;
import java.io.DataInputStream;
import java.io.EOFException;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.flink.core.fs.Path;
import org.apache.flink.runtime.checkpoint.Checkpoints;
import org.apache.flink.runtime.checkpoint.OperatorState;
import org.apache.flink.runtime.jobgraph.OperatorID;
import org.apache.flink.runtime.state.CompletedCheckpointStorageLocation;
import org.apache.flink.runtime.state.IncrementalRemoteKeyedStateHandle;
import org.apache.flink.runtime.state.KeyGroupsStateHandle;
import org.apache.flink.runtime.state.KeyedStateHandle;
import org.apache.flink.runtime.state.StreamStateHandle;
import org.apache.flink.runtime.state.filesystem.AbstractFsCheckpointStorageAccess;
import org.apache.flink.runtime.state.filesystem.FileStateHandle;
import org.apache.flink.runtime.state.memory.ByteStreamStateHandle;
import org.apache.flink.streaming.api.graph.StreamGraphHasherV2;
import org.apache.flink.util.TemporaryClassLoaderContext;

/** Reads a savepoint or checkpoint before a job does, to find what is wrong with it in time. */
final class SavedFiles {
  static final String METADATA = AbstractFsCheckpointStorageAccess.METADATA_FILE_NAME;

  private static final ClassLoader FLINK = Checkpoints.class.getClassLoader();

  private SavedFiles() {}

  /** Throws {@link FileNotFoundException} only if there is no {@code _metadata} file. */
  static Manifest checkedManifestOf(String path) throws IOException {
    try (var unused = TemporaryClassLoaderContext.of(FLINK)) {
      var location = AbstractFsCheckpointStorageAccess.resolveCheckpointPointer(path);
      new Checksums(location.getExclusiveCheckpointDir().toString()).verify();
      Collection<OperatorState> operators = operatorsIn(location);
      Manifest manifest = manifestIn(operators);
      Optional<OperatorState> state = find(VertexName.STATE, operators);
      if (state.isPresent()) {
        checkKeyedState(state.get());
      }
      return manifest;
    }
  }

  /** Reads only the {@code _metadata} file. */
  static Manifest manifestOf(String path) throws IOException {
    try (var unused = TemporaryClassLoaderContext.of(FLINK)) {
      return manifestIn(
          operatorsIn(AbstractFsCheckpointStorageAccess.resolveCheckpointPointer(path)));
    }
  }

  private static Manifest manifestIn(Collection<OperatorState> operators) throws IOException {
    ByteStreamStateHandle stored =
        find(VertexName.HEAD, operators)
            .map(OperatorState::getCoordinatorState)
            .orElseThrow(() -> new IOException("it is from a Flink job that is not a topology"));
    return Manifest.fromBytes(stored.getData());
  }

  private static Collection<OperatorState> operatorsIn(CompletedCheckpointStorageLocation location)
      throws IOException {
    try (var file = new DataInputStream(location.getMetadataHandle().openInputStream())) {
      try {
        return Checkpoints.loadCheckpointMetadata(file, FLINK, location.getExternalPointer())
            .getOperatorStates();
      } catch (EOFException e) {
        throw new DamageException("its _metadata file is cut short");
      } catch (IOException | RuntimeException | OutOfMemoryError e) {
        // Flink allocates whatever length the file claims.
        throw new DamageException("its _metadata file cannot be read (" + e + ")");
      }
    }
  }

  private static Optional<OperatorState> find(
      VertexName vertexName, Collection<OperatorState> operators) {
    OperatorID id = new OperatorID(StreamGraphHasherV2.generateUserSpecifiedHash(vertexName.uid()));
    return operators.stream().filter(operator -> operator.getOperatorID().equals(id)).findFirst();
  }

  /** Flink would start a key group that no worker saved as empty. */
  private static void checkKeyedState(OperatorState operator) throws IOException {
    List<KeyedStateHandle> parts = new ArrayList<>();
    operator.getStates().forEach(worker -> parts.addAll(worker.getManagedKeyedState()));
    parts.sort(Comparator.comparingInt(part -> part.getKeyGroupRange().getStartKeyGroup()));
    int next = 0;
    for (KeyedStateHandle part : parts) {
      if (part.getKeyGroupRange().getStartKeyGroup() != next) {
        break;
      }
      next = part.getKeyGroupRange().getEndKeyGroup() + 1;
      for (StreamStateHandle content : contentsOf(part).toList()) {
        if (content instanceof FileStateHandle file) {
          checkSize(file.getFilePath(), file.getStateSize());
        }
      }
    }
    if (next != StateStore.KEY_GROUPS) {
      throw new DamageException("its _metadata file lacks the state of some workers");
    }
  }

  private static Stream<StreamStateHandle> contentsOf(KeyedStateHandle part) {
    if (part instanceof IncrementalRemoteKeyedStateHandle rocksDb) {
      return Stream.concat(
          Stream.of(rocksDb.getMetaDataStateHandle()),
          Stream.concat(rocksDb.getSharedState().stream(), rocksDb.getPrivateState().stream())
              .map(file -> file.getHandle()));
    }
    return part instanceof KeyGroupsStateHandle portable
        ? Stream.of(portable.getDelegateStateHandle())
        : Stream.empty();
  }

  private static void checkSize(Path file, long written) throws IOException {
    long size;
    try {
      size = FlinkStorage.filesOf(file).getFileStatus(file).getLen();
    } catch (FileNotFoundException absent) {
      throw DamageException.missing(file);
    }
    if (size != written) {
      throw new DamageException(
          "its file %s has %d bytes, but was written with %d".formatted(file, size, written));
    }
  }
}
