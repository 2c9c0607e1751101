# shellcheck shell=bash
# Holds the operator tools against controller-gen, the Go compiler and a real API server.

readonly OPERATOR_FIXTURES=crates/operator/tests/fixtures
readonly OPERATORS=target/operator

## operator: Hold RBAC and the scaffold against controller-gen, Go and a real API server
command_operator() {
  need_controller_gen
  need_rust
  cargo build --locked --quiet --package manifix
  PATH=$PWD/target/debug:$PATH
  rm -rf $OPERATORS
  compare_roles
  scaffold_projects
  build_pasted_projects
  against_server exec -- ./dev operators-in-cluster
  step "The roles and the scaffolded projects hold"
}

compare_roles() {
  step "Comparing roles with controller-gen's"
  local module=$OPERATORS/rbac fixture
  go_module $module $OPERATOR_FIXTURES/rbac
  for fixture in "$module"/*/; do
    (cd "$fixture" && controller-gen rbac:roleName=manager-role paths=. output:stdout) | diff "$fixture/role.yaml" -
    manifix rbac "$fixture" 2>/dev/null | xtask data | diff <(xtask data <"$fixture/role.yaml") -
  done
}

scaffold_projects() {
  local types=$OPERATOR_FIXTURES/scaffold kind every_kind=()
  for kind in ServiceAccount Role RoleBinding ConfigMap Secret PersistentVolumeClaim Deployment StatefulSet DaemonSet \
    Pod Job CronJob Service Ingress NetworkPolicy PodDisruptionBudget HorizontalPodAutoscaler; do
    every_kind+=(--owns "$kind")
  done
  scaffold_project bare --group 3d.example.com --version v1alpha1 --kind No
  scaffold_project network --group app.example.com --version v1 --kind NetWork --types $types/network.go \
    --owns Deployment --owns Service
  scaffold_project zoo --group apps.example.com --version v1 --kind Zoo --types $types/zoo.go "${every_kind[@]}"
  scaffold_project cache --group store.example.com --version v1 --version v2 --kind Cache --types $types/cache.go \
    --owns ConfigMap

  step "Testing the generated deepcopy and conversion"
  cp $types/deepcopy_test.go $OPERATORS/zoo/api/v1
  cp $types/conversion_test.go $OPERATORS/cache/api/v2
  GOFLAGS=-mod=mod go -C $OPERATORS/zoo test ./api/v1
  GOFLAGS=-mod=mod go -C $OPERATORS/cache test ./api/v2
}

# scaffold_project NAME FLAGS: writes it, checks it, and builds it.
scaffold_project() {
  step "Scaffolding and building $1"
  local project=$OPERATORS/$1
  manifix scaffold "${@:2}" "$project"
  manifix check --crd "$project/config/crd/bases" "$project"
  build_project "$project"
  go -C "$project" build -o bin/manager ./cmd
}

# The projects that the page makes from fragments, renamed kinds and each option. Their test leaves them on disk, once
# it has found their CRDs and roles equal to those that the page shows.
build_pasted_projects() {
  local project
  rm -rf target/tmp/pasted
  cargo test --locked --quiet --profile quick --package manifix-engine --test project
  cp -R target/tmp/pasted $OPERATORS/pasted
  for project in "$OPERATORS"/pasted/*; do
    step "Building the project of the paste ${project##*/}"
    build_project "$project"
  done
}

# build_project FOLDER: it must be formatted and compile, and controller-gen must reproduce its CRDs and its role.
build_project() {
  gofmt -d "$1" | diff /dev/null -
  go -C "$1" mod tidy
  go -C "$1" vet ./...

  cp -R "$1/config" "$1.config"
  make --silent -C "$1" manifests CONTROLLER_GEN=controller-gen
  diff <(cat "$1".config/{crd/bases/*,rbac/role.yaml} | xtask data) \
    <(cat "$1"/config/{crd/bases/*,rbac/role.yaml} | xtask data)
  # The wording of imported types' descriptions differs, so the comparison above leaves out all descriptions.
  if grep -q maxDescLen=0 "$1/Makefile"; then
    diff <(grep -rhc ' description: ' "$1.config/crd/bases") <(grep -rhc ' description: ' "$1/config/crd/bases")
  fi
}

# Run by command_operator, with KUBECONFIG set to a server that has no nodes and no controllers.
command_operators-in-cluster() {
  # shellcheck disable=SC2046
  trap 'kill $(jobs -p) 2>/dev/null' EXIT
  children_come_back
  every_kind_is_created
  versions_convert
}

children_come_back() {
  step "NetWork: its children are created, updated, and created again"
  make --silent -C $OPERATORS/network deploy CONTROLLER_GEN=controller-gen
  start_operator network
  kubectl apply -f $OPERATORS/network/config/samples
  kubectl apply -f - <<<'{"apiVersion": "app.example.com/v1", "kind": "NetWork", "metadata": {"name": "web"},
    "spec": {"size": 2, "image": "nginx:1.27", "ports": [{"port": 8080}]}}'
  eventually 2 deployment/web '{.spec.replicas}'
  eventually 8080 service/web '{.spec.ports[0].port}'
  kubectl patch network/web --type=merge --patch '{"spec": {"size": 3}}'
  eventually 3 deployment/web '{.spec.replicas}'
  local child
  for child in deployment/web service/web; do
    kubectl delete $child --wait=false
    eventually true $child '{.metadata.ownerReferences[0].controller}'
  done
}

every_kind_is_created() {
  step "Zoo: the server accepts a child of every kind"
  make --silent -C $OPERATORS/zoo deploy CONTROLLER_GEN=controller-gen
  start_operator zoo
  kubectl apply -f $OPERATORS/zoo/config/samples
  eventually True menageries '{.items[0].status.conditions[0].status}'
}

versions_convert() {
  step "Cache: an object goes from v2 to v1 and back"
  local project=$OPERATORS/cache part port=$((20000 + RANDOM % 10000))
  kubectl kustomize $project/config/default >/dev/null
  for part in crd manager rbac; do kubectl apply --server-side -k $project/config/$part; done
  # Here there is no cert-manager and no Service network, so the server is given the operator's own address.
  openssl req -x509 -newkey rsa:2048 -nodes -subj /CN=webhook -addext subjectAltName=IP:127.0.0.1 \
    -keyout $project/tls.key -out $project/tls.crt 2>/dev/null
  kubectl patch crd caches.store.example.com --type=merge --patch '{"spec": {"conversion": {"webhook": {"clientConfig":
    {"service": null, "url": "https://127.0.0.1:'$port'/convert", "caBundle": "'"$(openssl base64 -A <$project/tls.crt)"'"}}}}}'
  start_operator cache --webhook-host=127.0.0.1 --webhook-port=$port --webhook-cert-path=$project
  kubectl apply -f $project/config/samples/store_v1_cache.yaml
  eventually True caches.v2.store.example.com '{.items[0].status.conditions[0].status}'

  local spec='{"image":"redis:8","memory":"1Gi","peers":[{"host":"a","weight":2}],"tuning":{"a":"b"}}'
  kubectl create -f - <<<'{"apiVersion": "store.example.com/v2", "kind": "Cache", "metadata": {"name": "trip"}, "spec": '"$spec}"
  eventually '{"image":"redis:8","peers":[{"host":"a"}]}' caches.v1.store.example.com/trip '{.spec}'
  kubectl patch caches.v1.store.example.com/trip --type=merge --patch '{"spec": {"legacy": "kept"}}'
  eventually "$spec" caches.v2.store.example.com/trip '{.spec}'
  kubectl patch caches.v2.store.example.com/trip --type=merge --patch '{"spec": {"image": "redis:9"}}'
  eventually 'redis:9 kept' caches.v1.store.example.com/trip '{.spec.image} {.spec.legacy}'
}

# start_operator NAME FLAGS: runs it as its own ServiceAccount, which has nothing but the generated role.
start_operator() {
  local config=$OPERATORS/$1/kubeconfig token
  kubectl wait --for=condition=Established crd --all
  token=$(kubectl create token controller-manager --namespace "$1-system")
  kubectl config view --minify >"$config"
  kubectl --kubeconfig "$config" config set-credentials operator --token "$token"
  kubectl --kubeconfig "$config" config set-context --current --user operator
  "$OPERATORS/$1/bin/manager" --kubeconfig "$config" "${@:2}" 2>"$OPERATORS/$1.log" &
}

# eventually VALUE OBJECT JSONPATH
eventually() {
  local found deadline=$((SECONDS + 90))
  until found=$(kubectl get "$2" --output "jsonpath=$3" 2>&1) && [[ $found == "$1" ]]; do
    if ((SECONDS > deadline)); then
      printf '%s has %s at %s, and not %s. The logs are in %s.\n' "$2" "$found" "$3" "$1" $OPERATORS >&2
      return 1
    fi
    sleep 0.5
  done
}
