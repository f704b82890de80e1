# shellcheck shell=bash
# Sourced by the tests of slurm-submit and hardware-report, which have no cards.

# Prints what `starmaze devices --json` would for these adapters. Each is nvidia, amd, integrated,
# software, or twin for the first card again; and may end in =ADDRESS.
devices_json() {
  local adapter number=0 kind software driver address twin comma=,
  echo '{"cpu": {"model": "A CPU", "threads": 8, "simd": ["portable"], "kernels": {}}, "adapters": ['
  for adapter; do
    kind=discrete software=false driver=NVIDIA address=null twin=null
    case ${adapter%=*} in
      amd) driver=radv ;;
      integrated) kind=integrated driver=Intel ;;
      software) kind=software software=true driver=llvmpipe ;;
      twin) twin=0 ;;
    esac
    [[ $adapter != *=* ]] || address=\"${adapter#*=}\"
    ((number + 1 < $#)) || comma=
    cat <<END
    {
      "number": $number,
      "name": "A card (rev. 1, 80 GB)",
      "kind": "$kind",
      "software": $software,
      "driver": "Vulkan, $driver 1.0",
      "pci_address": $address,
      "same_card_as": $twin
    }$comma
END
    number=$((number + 1))
  done
  echo ']}'
}
