#!/usr/bin/env bash
set -euo pipefail
FLINK_HOME=/opt/flink-1.17.2
INTERVAL=45s
OPTIONS=(-Dexecution.checkpointing.unaligned.enabled=true -D "execution.checkpointing.aligned-checkpoint-timeout=2 s")
echo "flink run -Dexecution.checkpointing.mode=AT_LEAST_ONCE"

# -Dexecution.checkpointing.min-pause=1min
"$FLINK_HOME/bin/flink" run-application -t yarn-application -d \
  -Dyarn.application.name="orders $(date +%F)" \
  -Dexecution.checkpointing.interval="$INTERVAL" \
  -Dexecution.checkpointing.timeout=$TIMEOUT \
  "${OPTIONS[@]}" \
  -c com.example.Orders orders.jar -Dexecution.checkpointing.max-concurrent-checkpoints=2
