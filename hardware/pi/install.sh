#!/usr/bin/env bash
# Installs Treeferee as a service on 64-bit Raspberry Pi OS Bookworm or Trixie. Safe to repeat.
#
#   sudo hardware/pi/install.sh              install, or upgrade to this checkout
#   sudo hardware/pi/install.sh --uninstall  remove it, keeping decks and games
set -euo pipefail

root=${TREEFEREE_ROOT:-} # tests install under a folder of their own
here=$(cd "$(dirname "$0")" && pwd)
project=$(dirname "$(dirname "$here")")
venv=$root/opt/treeferee
command=$root/usr/local/bin/treeferee
unit=$root/etc/systemd/system/treeferee.service
power_rule=$root/etc/polkit-1/rules.d/50-treeferee.rules
wifi_rule=$root/etc/NetworkManager/conf.d/50-treeferee.conf
user=${SUDO_USER:-root}

fail() {
  echo "install.sh: $1" >&2
  exit 2
}

# The rule holds from the next connection, and this makes it so now without dropping the present one.
wifi_power_saving() {
  local card
  for card in "$root"/sys/class/net/*/wireless; do
    [[ ! -e $card ]] || iw dev "$(basename "$(dirname "$card")")" set power_save "$1" || true
  done
  nmcli general reload conf 2>/dev/null || true
}

uninstall() {
  systemctl disable --now treeferee.service 2>/dev/null || true
  rm -rf "$venv"
  rm -f "$unit" "$power_rule" "$command"
  systemctl daemon-reload
  if [[ -e $wifi_rule ]]; then
    rm "$wifi_rule"
    wifi_power_saving on
  fi
  echo "Treeferee is removed. Your decks and games are still in ~/.local/share/treeferee."
}

install_program() {
  apt-get update
  # Without OpenBLAS, apt's numpy uses the reference BLAS, and a call takes a third longer.
  apt-get install -y --no-install-recommends python3-picamera2 python3-venv libopenblas0-pthread \
    espeak-ng alsa-utils polkitd iw fonts-dejavu-core
  # picamera2 must come from apt, to match libcamera, so the venv sees the system's packages.
  "$root/usr/bin/python3" -m venv --system-site-packages --upgrade "$venv"
  # apt's picamera2 is compiled against the system's numpy, and OpenCV from 4.12 needs numpy 2.
  local numpy pins
  numpy=$("$root/usr/bin/python3" -I -c 'import numpy; print(numpy.__version__)')
  pins=("numpy==$numpy")
  [[ $numpy != 1.* ]] || pins+=("opencv-python-headless==4.11.0.86")
  # Built from a copy, so that nothing of root's is left in the checkout.
  copy=$(mktemp -d)
  trap 'rm -rf "$copy"' EXIT
  cp -r "$project"/{app,datasets,game,hardware,models,vision,pyproject.toml,README.md,LICENSE} "$copy"
  "$venv/bin/python" -m pip install --only-binary :all: "${copy}[mqtt]" "${pins[@]}"
  "$venv/bin/python" -c 'import picamera2, cv2, ncnn, av' ||
    fail "the camera library does not load; run 'sudo apt full-upgrade', then this again"
  mkdir -p "$(dirname "$command")"
  ln -sf "$venv/bin/treeferee" "$command"
}

keep_wifi_awake() {
  mkdir -p "$(dirname "$wifi_rule")"
  cat >"$wifi_rule" <<RULE
# Treeferee: with power saving, the page answers phones late or not at all.
[connection]
wifi.powersave = 2
RULE
  wifi_power_saving off
}

install_service() {
  mkdir -p "$(dirname "$unit")" "$(dirname "$power_rule")"
  sed -e "s|@USER@|$user|" -e "s|@VENV@|$venv|" "$here/treeferee.service" >"$unit"
  cat >"$power_rule" <<RULE
// Lets Treeferee's page shut the Pi down.
polkit.addRule(function (action, subject) {
  var off = ["org.freedesktop.login1.power-off", "org.freedesktop.login1.power-off-multiple-sessions"];
  if (subject.user == "$user" && off.indexOf(action.id) >= 0) return polkit.Result.YES;
});
RULE
  systemctl daemon-reload
  systemctl enable treeferee.service
  systemctl restart treeferee.service ||
    fail "the service did not start; 'journalctl -u treeferee' says why"
}

[[ $(id -u) == 0 ]] || fail "run it with sudo"
case ${1:-} in
  --uninstall) uninstall ;;
  "")
    [[ $user != root && $user =~ ^[A-Za-z_][A-Za-z0-9_.-]*$ ]] ||
      fail "run it with sudo from your own account: Treeferee does not run as root"
    [[ $(dpkg --print-architecture) == *64 ]] || fail "it needs the 64-bit Raspberry Pi OS"
    [[ -f $project/pyproject.toml ]] || fail "run it from a clone of Treeferee"
    install_program
    keep_wifi_awake
    install_service
    echo "Treeferee is running, and will start with the Pi."
    sudo -H -u "$user" "$command" address
    ;;
  *) fail "the only option is --uninstall" ;;
esac
