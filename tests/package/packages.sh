# The tarball and the .deb of this build work where they are unpacked.
source "$(dirname "$0")/installation.sh"

quietly cpack --config "$build_folder/CPackConfig.cmake" -G TGZ -B .
mkdir unpacked
tar -xzf breakeven-*.tar.gz -C unpacked --strip-components 1
ldd unpacked/bin/breakeven | grep -E 'jansson|sqlite|png|omp' | grep -v "$scratch/unpacked" &&
    fail "the tarball does not use its own libraries"
find unpacked -name 'libcu*' -o -name 'libnvidia*' | grep . && fail "the tarball has CUDA's libraries"
try_installation "$scratch/unpacked"

need dpkg-shlibdeps
quietly cpack --config "$build_folder/CPackConfig.cmake" -G DEB -B .
expect "libjansson" dpkg-deb --field breakeven_*.deb Depends
grep -E 'mpi|scalapack' "$scratch/log" && fail "the .deb requires what is optional"
[[ ! -e $build_folder/breakeven-mpi ]] || expect "scalapack" dpkg-deb --field breakeven_*.deb Suggests
dpkg-deb --extract breakeven_*.deb root
find root -name 'libjansson*' | grep . && fail "the .deb has libraries that it should depend on"
expect "Verdict" root/usr/bin/breakeven run gemm --size 64 --preset quick --backend serial
