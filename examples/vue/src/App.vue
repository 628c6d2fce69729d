<template>
  <header class="top-bar">
    <span class="brand">Fernery</span>
    <nav aria-label="Main">
      <RouterLink to="/">Overview</RouterLink>
      <RouterLink to="/orders">Orders</RouterLink>
      <RouterLink to="/settings">Settings</RouterLink>
    </nav>
  </header>
  <main>
    <RouterView />
  </main>
</template>
