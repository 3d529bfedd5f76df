# with: openmpi4
prepare() { mpi_hello; }
provoke() { launch --mca pml ob1 --mca btl self,mx; }
fix() { launch; }
