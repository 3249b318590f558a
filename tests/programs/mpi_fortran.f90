! ranks: 2
! check: messages collectives
module parallel
  use iso_c_binding
  implicit none
  include 'mpif.h'
contains
  real(c_double) function messages(x, n) bind(c)
    integer(c_int), value :: n
    real(c_double) :: x(n)
    real(c_double) :: y(4), z(2)
    integer :: rank, error, count, requests(3), status(MPI_STATUS_SIZE), statuses(MPI_STATUS_SIZE, 2)
    call MPI_Comm_rank(MPI_COMM_WORLD, rank, error)
    z = x(1:2) * x(3:4)
    call MPI_Irecv(y, 4, MPI_DOUBLE_PRECISION, MPI_ANY_SOURCE, 1, MPI_COMM_WORLD, requests(2), error)
    call MPI_Isend(z, 2, MPI_DOUBLE_PRECISION, 1 - rank, 1, MPI_COMM_WORLD, requests(1), error)
    call MPI_Waitall(2, requests, statuses, error)
    call MPI_Get_count(statuses(1, 2), MPI_DOUBLE_PRECISION, count, error)
    call MPI_Isend(z, 1, MPI_REAL8, 1 - rank, 2, MPI_COMM_WORLD, requests(3), error)
    call MPI_Recv(y(3), 1, MPI_REAL8, 1 - rank, MPI_ANY_TAG, MPI_COMM_WORLD, status, error)
    call MPI_Wait(requests(3), MPI_STATUS_IGNORE, error)
    call MPI_Sendrecv(y, 2, MPI_REAL8, 1 - rank, 3, x(5), 2, MPI_REAL8, 1 - rank, 3, MPI_COMM_WORLD, status, error)
    if (rank == 0) call PMPI_Send(x, 1, MPI_REAL8, 1, 4, MPI_COMM_WORLD, error)
    if (rank == 1) call PMPI_Recv(y(2), 1, MPI_REAL8, 0, 4, MPI_COMM_WORLD, MPI_STATUS_IGNORE, error)
    messages = sin(y(1) * x(5)) * count + y(2) * y(3) * status(MPI_TAG) + statuses(MPI_SOURCE, 2) + error
    if (any(requests /= MPI_REQUEST_NULL)) error stop
  end function

  real(c_double) function collectives(x, n) bind(c)
    integer(c_int), value :: n
    real(c_double) :: x(n), y(4), z(2)
    integer :: rank, error, comm
    call MPI_Comm_dup(MPI_COMM_WORLD, comm, error)
    call MPI_Comm_rank(comm, rank, error)
    z = x(1:2) * x(3:4)
    call MPI_Allreduce(MPI_IN_PLACE, z, 2, MPI_DOUBLE_PRECISION, MPI_SUM, comm, error)
    z = sin(z * x(5:6))
    call MPI_Allgather(z, 2, MPI_DOUBLE_PRECISION, y, 2, MPI_DOUBLE_PRECISION, comm, error)
    call MPI_Reduce(y, x, 2, MPI_DOUBLE_PRECISION, MPI_SUM, 1, comm, error)
    call MPI_Bcast(x(2), 2, MPI_DOUBLE_PRECISION, 1, comm, error)
    call MPI_Scatter(x, 1, MPI_DOUBLE_PRECISION, z, 1, MPI_DOUBLE_PRECISION, 0, comm, error)
    call MPI_Gather(z, 2, MPI_DOUBLE_PRECISION, y, 2, MPI_DOUBLE_PRECISION, 0, comm, error)
    call MPI_Barrier(comm, error)
    call MPI_Comm_free(comm, error)
    collectives = y(1) * y(3) + y(4) * z(1) * (rank + 1)
  end function
end module
